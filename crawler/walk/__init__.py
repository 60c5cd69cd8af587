"""The walk over a site: from the start page to a store that lacks no wanted page."""
