"""Small documents, made as the tests need them."""

import io
import zipfile

import docx
import pptx
from pptx.util import Inches


def pdf(*pages, trailer=""):
    """Each page is a list of lines in Latin letters, or None for a picture."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        picture = "q 100 0 0 100 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
        shown = (
            picture if lines is None else f"BT /F 10 Tf 14 TL 40 760 Td {' '.join(f'({x}) Tj T*' for x in lines)} ET"
        )
        objects.append(f"<</Length {len(shown)}>>\nstream\n{shown}\nendstream")
        page = f"/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects)} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R{page}>>")
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def locked_pdf():
    keys = f"/O<{'11' * 32}>/U<{'22' * 32}>"
    return pdf(["Secret"], trailer=f"/Encrypt<</Filter/Standard/V 1/R 2/P -4{keys}>>/ID[<00><00>]")


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def word():
    document = docx.Document()
    document.add_heading("출장 규정", 1)
    document.add_heading("숙박비", 2)
    paragraph = document.add_paragraph("숙박비는 ")
    namespace = docx.oxml.ns.nsdecls("w")
    for xml in (
        f"<w:del {namespace}><w:r><w:delText>8만원</w:delText></w:r></w:del>",
        f"<w:ins {namespace}><w:r><w:t>10만원이다.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(docx.oxml.parse_xml(xml))
    heading = document.add_heading("식비", 2)
    heading.runs[0]._r.insert(0, docx.oxml.parse_xml(f"<w:lastRenderedPageBreak {namespace}/>"))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("서울", "3만원"), strict=True):
        cell.text = text
    return saved(document)


def slides():
    deck = pptx.Presentation()
    first = deck.slides.add_slide(deck.slide_layouts[1])
    first.shapes.title.text, first.placeholders[1].text = "Plan", "Open two stores."
    first.notes_slide.notes_text_frame.text = "Mention Busan."
    second = deck.slides.add_slide(deck.slide_layouts[6])
    second.shapes.add_group_shape().shapes.add_textbox(0, 0, Inches(1), Inches(1)).text = "Thanks."
    return saved(deck)


def hwpx(manifest=""):
    def paragraph(inner, style=0):
        return f'<hp:p styleIDRef="{style}"><hp:run>{inner}</hp:run></hp:p>'

    def nested(tag, text):
        return f"<hp:{tag}><hp:subList>{paragraph(f'<hp:t>{text}</hp:t>')}</hp:subList></hp:{tag}>"

    sections = {
        10: paragraph("<hp:t>제2조(끝) 마지막이다.</hp:t>"),
        2: paragraph("<hp:t>복무 규정</hp:t>", 2)
        + paragraph(
            f"{nested('header', '머리말')}<hp:t>앞<hp:tab/>글</hp:t>{nested('drawText', '글상자')}<hp:t>이다.</hp:t>"
        )
        + paragraph(f"<hp:tbl><hp:tr>{nested('tc', '이름')}{nested('tc', '점수')}</hp:tr></hp:tbl>"),
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("META-INF/manifest.xml", f"<manifest>{manifest}</manifest>")
        archive.writestr("Contents/header.xml", '<head><style id="2" engName="Outline 1"/></head>')
        for number, body in sections.items():
            namespace = "http://www.hancom.co.kr/hwpml/2011/paragraph"
            archive.writestr(f"Contents/section{number}.xml", f'<sec xmlns:hp="{namespace}">{body}</sec>')
    return buffer.getvalue()
