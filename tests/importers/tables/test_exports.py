"""Invented exports of the shapes that brokerages, CRMs and scrapers make. Everyone in them is fictional."""

from datetime import date

from openpyxl import Workbook


def pick(listings, *keys):
    return [tuple(listing.get(key) for key in keys) for listing in listings]


def test_a_french_brokerage_sheet(load):
    listings = load("""
        Immeubles Exemple inc. – inscriptions;;;;;;;;;;;;;;
        ;;;;;;;;;;;;;;
        N° Centris;Statut;Vente/Location;Genre;Adresse;Ville;Prix demandé;CAC;SDB;Sup. habitable (m²);Piscine;Courtier;Tél. courtier;Nom du vendeur;Notes
        11111111;En vigueur;Vente;Cottage;12, rue des Pins;St-Jérôme;549 000 $;3 + 1;1½;118,5;Creusée;Hélène Exemple;514-555-0101;SECRET Un;SECRET pressé
        22222222;Actif;Location;Condo;300, boul. Cartier, app. 4;Laval (Chomedey);1 800 $/mois;4½;1;;Non;Hélène Exemple;;SECRET Deux;
        33333333;Vendu;Vente;Triplex;88, 3e Avenue;Montréal;1,2 M$ + TPS/TVQ;;;;;Marc Fictif;;;
        44444444;Actif;Vente;Terrain;chemin du Lac;Sutton;Prix sur demande;0;0;-1;;Marc Fictif;;;
        Total;;;;;;1 750 800 $;;;;;;;;
    """)  # noqa: E501
    assert pick(listings, "status", "transaction", "propertyType", "price", "bedrooms", "bathrooms") == [
        (None, "sale", "land", None, None, None),
        (None, "rent", "condo", 1800, 2, 1),
        (None, "sale", "house", 549_000, 4, 1.5),
        ("sold", "sale", "plex", 1_200_000, None, None),
    ]
    _, rental, house, plex = listings
    assert pick([house], "city", "province", "areaSqft", "features") == [
        ("Saint-Jérôme", "QC", 1276, ["pool"])
    ]
    assert pick([rental], "city", "neighbourhood", "absentFeatures") == [("Laval", "Chomedey", ["pool"])]
    assert (plex["taxesExtra"], plex["units"]) == (True, 3)
    broker = load.brokers[rental["professionals"][0]]
    assert (broker["name"], broker["phone"], "published" in broker) == (
        "Hélène Exemple",
        "514-555-0101",
        False,
    )
    assert "SECRET" not in load.exported
    assert load.problems == [(8, None)]


def test_an_english_board_export(load):
    listings = load("""
        MLS #,Status,Street #,Street Name,Unit,Municipality,List $,Sale Price,Type,Beds,Baths,Apx Sqft,Maint Fee,Listing Agent,Co-Listing Agent,Brokerage,Brokerage Address,Realtor Remarks
        C1000001,New,25,Example St,1204,Toronto,"$649,900",,Condo Apt,1 + 1,1,600-699,$512.40,Sam Sample,Pat Placeholder,Example Realty,1 Office Rd,SECRET
        W1000002,Sold Conditional,7,Fiction Ave,,Mississauga,$1.2M,"$1,111,111",Detached,3+1,2.5,"1,850",,Sam Sample,,Example Realty,1 Office Rd,
        E1000003,Expired,9,Fable Cres,,Ajax,799K,,Att/Row/Twnhouse,2 + Den,2,1400,,Owner,,,1 Office Rd,
    """)  # noqa: E501
    assert pick(listings, "status", "address", "price", "propertyType", "bedrooms", "den", "areaSqft") == [
        (None, "1204-25 Example St", 649_900, "condo", 1, True, None),
        ("withdrawn", "9 Fable Cres", 799_000, "townhouse", 2, True, 1400),
        ("sold", "7 Fiction Ave", 1_200_000, "house", 4, None, 1850),
    ]
    assert [len(one.get("professionals", ())) for one in listings] == [2, 0, 1]
    assert pick(load.brokers.values(), "agency") == [("Example Realty",)] * 2
    assert not any(text in load.exported for text in ("SECRET", "Office Rd", "1111111"))


def test_a_crm_export_keeps_its_contacts_private(load):
    listings = load("""
        Record ID,Name,Phone,Email,Owner Address,Property Address,Amount,Pipeline step,Bedrooms
        9001,Jo SECRET,514-555-0102,secret@example.com,1 SECRET St,"10 Elm St, Guelph, ON N1H 1A1",500000,Listed,3
        9002,Al SECRET,514-555-0103,secret@example.com,2 SECRET St,12 Oak St Guelph ON,600000,Closed Won,4
    """)  # noqa: E501
    assert pick(listings, "id", "status", "address", "city", "province") == [
        ("9001", None, "10 Elm St", "Guelph", "ON"),
        ("9002", "sold", "12 Oak St", "Guelph", "ON"),
    ]
    assert "secret" not in load.exported.lower()
    assert "555" not in load.exported


def test_an_american_scrape(load):
    def row(zpid, status, price, **more):
        return {
            "zpid": zpid,
            "statusType": status,
            "price": price,
            "address": f"{zpid[-1]} Palm Dr, Naples, FL 34102",
            "beds": 2,
            "area": 1100,
            "latLong": {"latitude": 26.14, "longitude": -81.79},
            "hdpData": {"homeInfo": {"homeType": "CONDO", "lotAreaValue": 0.25, "lotAreaUnit": "acres"}},
            "zestimate": 1,
            "nearbyHomes": [{"price": 5, "address": "1 Other St", "bedrooms": 9}],
            "imgSrc": "https://photos.example.com/1.jpg",
        } | more

    rows = [
        row("101", "FOR_SALE", "$450,000"),
        row("102", "FOR_RENT", "$2,400/mo", isUndisclosedAddress=True),
    ]
    listings = load({"cat1": {"searchResults": {"listResults": rows}}, "user": {"id": 7}}, name="scrape.json")
    assert pick(listings, "id", "transaction", "price", "currency", "hideAddress") == [
        ("102", "rent", 2400, "USD", True),
        ("101", "sale", 450_000, "USD", None),
    ]
    assert pick(listings[1:], "address", "city", "province", "areaSqft", "lotAreaSqft", "latitude") == [
        ("1 Palm Dr", "Naples", "FL", 1100, 10_890, 26.14)
    ]


def test_a_scrape_of_classified_ads(load):
    listings = load("""
        ,Title,Link,Location,Price,Bedrooms,Size (sqft),Pets friendly,Date posted
        0,Bright flat for rent,https://ads.example.com/v-apartments/a/1700000001,"Toronto, ON M4B","$1,800.00",1.5,Not Available,Yes,13/11/2026
        1,Bachelor,https://ads.example.com/v-apartments/b/1700000002,"5 Made-up Ct, Ottawa, ON, K1N 5T5",Please Contact,Bachelor/Studio,450,No,02/11/2026
        2,Family home,https://ads.example.com/v-house-for-sale/c/1700000003,"8 Fable Rd, Barrie, ON","$899,000",3,2000,,03/11/2026
        3,Upper floor,https://ads.example.com/v-apartments/d/1700000004,"9 Fable Rd, Barrie, ON","$2,100",2,900,,03/11/2026
    """)  # noqa: E501
    assert pick(listings, "id", "transaction", "price", "city", "bedrooms", "areaSqft") == [
        ("1700000002", None, None, "Ottawa", 0, 450),
        ("1700000001", "rent", 1800, "Toronto", 1, None),
        ("1700000004", "rent", 2100, "Barrie", 2, 900),
        ("1700000003", "sale", 899_000, "Barrie", 3, 2000),
    ]
    assert listings[0]["listedAt"].startswith("2026-11-02")


def test_a_workbook_with_a_sheet_for_each_purpose(load):
    book = Workbook()
    book.active.title = "Lisez-moi"
    book.active.append(["Mis à jour chaque lundi"])
    sheets = {
        "Ventes": [
            ["Adresse", "Ville", "Prix", "Inscrit le"],
            ["1, rue A", "Laval", 400_000, date(2026, 3, 4)],
        ],
        "Locations": [
            ["Adresse", "Ville", "Prix", "Courtier"],
            ["2, rue B", "Laval", 1250.5, "Hélène Exemple"],
        ],
        "Vendus": [["Adresse", "Ville", "Prix"], ["3, rue C", "Laval", 500_000]],
        "Clients": [["Nom", "Adresse", "Ville", "Budget"], ["SECRET", "4, rue SECRET", "Laval", 300_000]],
        "Courtiers": [
            ["Prénom", "Nom", "Courriel", "Langues"],
            ["Hélène", "Exemple", "h@example.com", "FR, EN"],
        ],
        "Masquée": [["Adresse", "Ville", "Prix"], ["5, rue SECRET", "Laval", 600_000]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["Masquée"].sheet_state = "hidden"
    book.save(path := load.site.folder / "misnamed.csv")
    listings = load.path(path)
    assert pick(listings, "status", "transaction", "price") == [
        (None, "rent", 1250.5),
        (None, "sale", 400_000),
        ("sold", "sale", 500_000),
    ]
    assert listings[1]["listedAt"].startswith("2026-03-04")
    assert pick(load.brokers.values(), "name", "email", "languages") == [
        ("Hélène Exemple", "h@example.com", ["fr", "en"])
    ]
    assert "SECRET" not in load.exported


def test_headings_speak_for_the_rows_under_them(load):
    listings = load("""
        Adresse,Ville,Prix
        À LOUER,,
        1 rue A,Laval,1500
        VENDUS,,
        2 rue B,Laval,400000
        À VENDRE,,
        3 rue C,Laval,500000
    """)
    assert pick(listings, "status", "transaction", "price") == [
        (None, "rent", 1500),
        ("sold", "sale", 400_000),
        (None, "sale", 500_000),
    ]


def test_reso_names_as_headers_keep_their_consent_flags(load):
    listings = load("""
        ListingKey,ListingId,StandardStatus,PropertyType,PropertySubType,ListPrice,UnparsedAddress,City,BathroomsTotalInteger,BathroomsHalf,LivingArea,LivingAreaUnits,InternetAddressDisplayYN,InternetEntireListingDisplayYN,PrivateRemarks,ListAgentKey,ListAgentFullName,ListOfficeName
        k1,A1000001,Active,Residential Lease,Apartment,2100,1 A St,Calgary,3,1,100,Square Meters,False,,SECRET,m1,Sam Sample,Example Realty
        k2,A1000002,Active,Residential,Single Family Residence,500000,2 B St,Calgary,2,,1500,Square Feet,True,False,SECRET,m1,Sam Sample,Example Realty
        k3,A1000003,ActiveUnderContract,Residential,Townhouse,600000,3 C St,Calgary,,,,,,True,,,,
    """)  # noqa: E501
    assert pick(
        listings, "id", "mlsNumber", "status", "transaction", "hideAddress", "bathrooms", "areaSqft"
    ) == [
        ("k1", "A1000001", None, "rent", True, 2, 1076),
        ("k2", "A1000002", "draft", "sale", None, 2, 1500),
        ("k3", "A1000003", "withdrawn", "sale", None, None, None),
    ]
    assert pick(load.brokers.values(), "id", "agency") == [("m1", "Example Realty")]
    assert "SECRET" not in load.exported


def test_record_keys_as_headers(load):
    listings = load("""
        id,status,transaction,propertyType,title.fr,title.en,price,priceUnit,city,hideAddress,features,photos
        a,published,sale,cottage,Chalet,Cabin,300000,,Orford,true,"pool,air_conditioning",https://example.com/1.jpg|https://example.com/2.jpg
        b,draft,rent,mobile_home,,,14.5,sqft_year,Laval,false,,
    """)
    assert pick(listings, "status", "propertyType", "priceUnit", "hideAddress", "features", "title") == [
        ("draft", "mobile_home", "sqft_year", None, None, None),
        (None, "cottage", None, True, ["pool", "air_conditioning"], {"fr": "Chalet", "en": "Cabin"}),
    ]
    assert len(listings[1]["photos"]) == 2


def test_the_brokerages_address_is_not_the_propertys(load):
    rows = "".join(f"1 rue du Bureau,{number} rue des Pins,Laval,{number}00000\n" for number in (3, 4, 5))
    listings = load(f"Adresse,Adresse,Ville,Prix\n{rows}")
    assert pick(listings, "address") == [(f"{number} rue des Pins",) for number in (3, 4, 5)]


def test_sale_prices_and_rents_in_separate_columns(load):
    listings = load("""
        Adresse,Ville,Prix de vente,Loyer mensuel,Prix / pi²,Frais de condo annuels
        1 rue A,Laval,,1500,,
        2 rue B,Laval,400000,2200,350,3600
    """)
    assert pick(listings, "transaction", "price", "priceUnit", "monthlyFees") == [
        ("rent", 1500, None, None),
        ("rent", 2200, None, 300),
        ("sale", 400_000, None, 300),
    ]


def test_flats_that_share_their_buildings_id_stay_distinct(load):
    rows = "".join(
        f"{1 + n % 3},{100 + n},{1 + n % 3} King St,Hamilton,{1500 + n},12 months\n" for n in range(6)
    )
    listings = load(f"Listing id,Unit,Address,City,Price,Lease term\n{rows}")
    assert pick(listings, "address", "transaction") == [
        (f"{100 + n}-{1 + n % 3} King St", "rent") for n in range(6)
    ]


def test_a_file_of_sold_properties_publishes_none(load):
    listings = load("Adresse,Ville,Prix\n1 rue A,Laval,400000\n", name="Vendus 2026.csv")
    assert pick(listings, "status") == [("sold",)]


def test_a_private_note_can_say_that_a_property_is_sold(load):
    listings = load("""
        Adresse,Ville,Prix,Notes
        1 rue A,Laval,400000,Vendu le 3 mai à SECRET
        2 rue B,Laval,500000,Vendu sans garantie légale
        3 rue C,Laval,600000,
    """)
    assert pick(listings, "status") == [("sold",), (None,), (None,)]
    assert "SECRET" not in load.exported
