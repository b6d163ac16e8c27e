"""See and steer clustering in JupyterLab."""
