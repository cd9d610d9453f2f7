"""One made-up class, as each system writes it."""

PEOPLE = [  # username, number, Canvas's id, last name, first name
    ("ada", "00101", "4021", "Quill", "Adá"),
    ("bo", "00102", "4022", "van Dam", "Bo"),
    ("cy", "00103", "4023", "Reed", "Cy"),
    ("di", "00104", "4024", "Lark", "Di"),
    ("ed", "00105", "4025", "Moss", "Ed"),
    ("flo", "00106", "4026", "Wren", "Flo"),
    ("gus", "00107", "4027", "=1+1", "Gus"),
]


def _sheet(head, row):
    keys = ("user", "number", "canvas", "last", "first")
    return head + "".join(row.format(**dict(zip(keys, each, strict=True)), n=n) for n, each in enumerate(PEOPLE, 731))


CANVAS = _sheet(
    "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Homework 10 (5521),Homework 1 (5512),Current Score\n"
    ",,,,,,Manual Posting,,\n"
    "    Points Possible,,,,,,10.00,MAX.00,(read only)\n",
    '"{last}, {first}",{canvas},{number},{user},Stats 101,old note,3.00,,30.00\n',
) + ('"Student, Test",4999,,' + "0a" * 20 + ",Stats 101,,,,\n")
MOODLE_GRADEBOOK = _sheet(
    '"First name",Surname,"ID number",Institution,Department,"Email address","Assignment: Homework 1 (Real)"\n',
    "{first},{last},{number},,,{user}@example.edu,-\n",
)
MOODLE = _sheet(
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n',
    '"Participant {n}","{first} {last}",{user}@example.edu,"Submitted for grading",,MAX.00,Yes,'
    '"Monday, 2 March 2026, 9:26 PM",-,"An old\ncomment"\n',
)
MOODLE_GERMAN = _sheet(
    '\ufeffID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Bewertung kann geändert werden",'
    '"Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)","Feedback als Kommentar"\n',
    'Teilnehmer/in{n},"{first} {last}",{user}@example.edu,"Zur Bewertung abgegeben",,"MAX,00",Ja,'
    '"Montag, 2. März 2026, 21:26",-,\n',
)
BLACKBOARD = _sheet(
    '"Last Name","First Name","Username","Student ID","Last Access","Availability",'
    '"Homework 10 [Total Pts: 10 Score] |90426","Homework 1 [Total Pts: MAX Score] |90417"\n',
    '"{last}","{first}","{user}","{number}","2026-03-02 21:26:00","Yes","3.00",""\n',
).replace('"3.00",""', '"3.00","Needs Grading"', 2) + (
    '"Teacher_PreviewUser","Tia","tia_previewuser","","","Yes","",""\n'
)
BRIGHTSPACE = _sheet(
    "OrgDefinedId,Username,Last Name,First Name,Email,Homework 10 Points Grade <Numeric MaxPoints:10>,"
    "Homework 1 Points Grade <Numeric MaxPoints:MAX Weight:12.5>,End-of-Line Indicator\n",
    "#{number},#{user},{last},{first},{user}@example.edu,3,,#\n",
)
GRADESCOPE = _sheet(
    "First Name,Last Name,SID,Email,Role\nTia,Teacher,,tia@example.edu,Instructor\n",
    "{first},{last},{number},{user}@example.edu,Student\n",
)
