"""The one reader of tables: for corpora, dictionaries, sheets of answers and DataFrames."""

from posmi_core.corpus.tables.frames import FrameFile
from posmi_core.corpus.tables.headers import read_table
from posmi_core.corpus.tables.table import Table

__all__ = ["FrameFile", "Table", "read_table"]
