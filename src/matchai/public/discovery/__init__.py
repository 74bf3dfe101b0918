def discovery_routes(settings, server):
    return []
