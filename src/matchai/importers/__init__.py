"""From a broker's files and feeds to stored records."""
