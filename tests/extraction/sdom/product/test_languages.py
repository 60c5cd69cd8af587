"""A product's page, worded as shops word it in each language beyond the first fifteen."""

import pytest

from tests.support.products import fields

# The currency's sign and code, then the labels of the former price, the price, the shop's code and
# the brand, the remarks for in stock and sold out, and the button.
WORDINGS = [
    "ro|lei|RON|Preț vechi|Preț|Cod produs|Producător|În stoc|Stoc epuizat|Adaugă în coș",
    "ro|lei|RON|Pret vechi|Pret|Cod Produs|Producator|In stoc|Nu este in stoc|Adauga in cos",
    "ro|lei|RON|Preţ iniţial|Preţ|Cod articol|Marcă|Disponibil|Lipsă stoc|Adaugă în coş",
    "tr|TL|TRY|Piyasa fiyatı|Fiyat|Ürün kodu|Üretici|Stokta var|Tükendi|Sepete ekle",
    "tr|TL|TRY|LİSTE FİYATI|FİYAT|STOK KODU|ÜRETİCİ|STOKTA VAR|TÜKENDİ|SATIN AL",
    "uk|грн|UAH|Стара ціна|Ціна|Код товару|Виробник|Є в наявності|Немає в наявності|Купити",
    "sv|kr|SEK|Ord. pris|Pris|Artikelnr|Varumärke|Finns nu i lager|Ej i lager|Lägg i varukorgen",
    "da|kr.|DKK|Førpris|Pris|Varenummer|Mærke|På lager|Ikke på lager|Læg i kurv",
    "nb|kr|NOK|Veil. pris|Pris|Varenr.|Produsent|På lager|Utsolgt|Legg i handlekurv",
    "fi|€|EUR|Normaalihinta|Hinta|Tuotekoodi|Valmistaja|Varastossa|Ei varastossa|Lisää koriin",
    "hu|Ft|HUF|Eredeti ár|Akciós ár|Cikkszám|Gyártó|Raktáron|Nincs raktáron|Kosárba",
    "el|€|EUR|Αρχική τιμή|Τιμή|Κωδικός|Κατασκευαστής|Διαθέσιμο|Μη διαθέσιμο|Προσθήκη στο καλάθι",
    "el|€|EUR|ΑΡΧΙΚΗ ΤΙΜΗ|ΤΙΜΗ|ΚΩΔΙΚΟΣ|ΜΑΡΚΑ|ΑΜΕΣΑ ΔΙΑΘΕΣΙΜΟ|ΕΞΑΝΤΛΗΘΗΚΕ|ΑΓΟΡΑ",
    "bg|лв.|BGN|Стара цена|Цена|Код на продукта|Производител|В наличност|Изчерпан|Купи",
    "sk|€|EUR|Bežná cena|Cena|Kód tovaru|Výrobca|Skladom viac ako 5 ks|Vypredané|Do košíka",
    "hr|€|EUR|Stara cijena|Cijena|Šifra|Proizvođač|Dostupno|Nije dostupno|Dodaj u košaricu",
    "sr|RSD|RSD|Redovna cena|Cena|Sifra artikla|Proizvodjac|Na stanju|Rasprodato|Dodaj u korpu",
    "sl|€|EUR|Redna cena|Cena|Šifra izdelka|Proizvajalec|Na zalogi|Ni na zalogi|V košarico",
    "lt|€|EUR|Įprasta kaina|Kaina|Prekės kodas|Gamintojas|Yra sandėlyje|Išparduota|Į krepšelį",
    "ar|ر.س|SAR|السعر الاصلي|السعر|رمز المنتج|الماركة|متوفر|غير متوفر|اضف الى السلة",
    "he|₪|ILS|מחיר קודם|מחיר|מק״ט|יצרן|במלאי|אזל מהמלאי|הוספה לסל",
    "fa|ریال|IRR|قیمت قبلی|قیمت|کد کالا|برند|موجود در انبار|ناموجود|افزودن به سبد خرید",
    "th|บาท|THB|ราคาปกติ|ราคา|รหัสสินค้า|ยี่ห้อ|สินค้าพร้อมส่ง|ขออภัยสินค้าหมด|หยิบใส่ตะกร้า",
]


@pytest.mark.parametrize("wording", WORDINGS, ids=lambda wording: wording[:2])
def test_a_page_is_read_by_its_words_alone(wording):
    lang, sign, currency, was, now, code, brand, in_stock, sold_out, buy = wording.split("|")
    body = (
        f"<p>{brand}: Tefal</p><p>{code}: KT-1042</p>"
        f"<p>{was}: 590 {sign}</p><p>{now}: 490 {sign}</p>"
    )
    expected = {
        "name": "Kettle Pro",
        "price": "490",
        "regular_price": "590",
        "currency": currency,
        "sku": "KT-1042",
        "brand": "Tefal",
    }
    for ending, availability in (
        (f"<p>{in_stock}</p><button>{buy}</button>", "InStock"),
        (f"<p>{sold_out}</p>", "OutOfStock"),
    ):
        found = fields(body + ending, lang=lang, button="")
        assert {term: str(found.get(term)) for term in expected} == expected
        assert found.get("availability") == availability
