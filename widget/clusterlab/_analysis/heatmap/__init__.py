"""The heatmap: ``build`` fills the ``bands`` of rows with the ``columns`` that the ``choices`` ask for."""
