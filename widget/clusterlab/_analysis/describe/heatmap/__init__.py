"""The heatmap: ``build`` fills ``cells`` for the ``bands`` of rows and the telling ``columns``."""
