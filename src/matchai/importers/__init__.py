"""From a broker's files and feeds to stored records.

`load.py` runs an import: `formats.py` picks a reader (`tables/`, `records.py`, `centris/` or `reso/`),
`staging.py` gives each record its id and place, and `delivery.py` checks the whole and stores it.
"""
