"""``Model.check``: whether new rows are like the clustered ones. docs/models.md gives the tests."""
