import pandas as pd

from posmi_core.analysis.tables import to_csv


def test_words_do_not_become_formulas_and_numbers_stay_numbers():
    table = pd.DataFrame({"=tag": ["=1+1", "@a", "-", 'é,"'], "x": [-1.5, 2, 3, 4]})
    expected = '\ufeff\'=tag,x\n\'=1+1,-1.5\n\'@a,2.0\n-,3.0\n"é,""",4.0\n'
    assert to_csv(table).decode() == expected
