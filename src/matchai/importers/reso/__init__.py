"""The RESO Web API and CREA's DDF, as files and as feeds."""
