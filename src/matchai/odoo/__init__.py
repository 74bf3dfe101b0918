"""Odoo's external API as gateway tools, behind a policy that holds even for an administrator's key."""
