import openpyxl
import pytest


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    """Save text, bytes or a dict of sheets, and give the path."""
    path = tmp_path_factory.mktemp("tables") / "data"

    def write(content):
        if isinstance(content, dict):
            workbook = openpyxl.Workbook()
            for title, rows in content.items():
                sheet = workbook.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            workbook.save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
