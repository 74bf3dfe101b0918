"""Where the parts meet: opens the resources, builds both servers and lists every route."""
