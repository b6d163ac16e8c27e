"""The anywidget classes, their wire format, the worker and the exports."""
