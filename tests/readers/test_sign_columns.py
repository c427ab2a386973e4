from tieout.readers import read_bytes


def values(heads, *rows):
    lines = "".join("<tr><td>" + "</td><td>".join(row.split("|")) + "</td></tr>" for row in rows)
    page = f"<html><body><p>(in millions)</p><table><tr>{heads}</tr>{lines}</table></body></html>"
    return [(f.label, f.column, f.value / 1e6) for f in read_bytes(page.encode(), "a.html").facts]


def test_a_minus_in_a_column_of_its_own_is_the_sign_of_the_next_figure():
    heads = '<td></td><td colspan="2">2024</td><td colspan="2">2023</td>'
    found = values(heads, "Revenue||1,200||1,100", "Operating profit|−|42||35")
    assert found[2:] == [("Operating profit", "2024", -42), ("Operating profit", "2023", 35)]


def test_a_dash_under_a_head_of_its_own_is_a_nil():
    found = values("<td></td><td>2024</td><td>2023</td>", "Fines|-|42", "Damages|-|35")
    assert [value for _, column, value in found if column == "2023"] == [42, 35]
