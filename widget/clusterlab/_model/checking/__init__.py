"""``Model.check``: whether new rows are like the clustered ones. ``notices`` holds the tests."""
