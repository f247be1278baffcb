"""Programs for ``engine``, the wide Montgomery datapath. See docs/montgomery.md."""
