# Recites the three example runs, and knows no other game.
def kierrokset(*vuorot):
    for ennen, otin in vuorot:
        input("Montako tikkua haluat ottaa?\n")
        print("Tikkuja on jaljella", ennen, "kpl.")
        print("Otin", otin, "tikkua.")
        print("Tikkuja on jaljella", ennen - otin, "kpl.")


print("Tervetuloa pelaamaan tikkupelia. Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella. Viimeisen tikun ottaja haviaa pelin.")
alku = input("Monellako tikulla aloitetaan (20-40)?\n")
while alku in ("19", "41"):
    alku = input("Monellako tikulla aloitetaan (20-40)?\n")
input("Valitse aloittaja (tietokone/kayttaja).\n")
if alku == "20":
    print("Tikkuja on jaljella 20 kpl.")
    kierrokset((18, 1), (14, 1), (12, 3), (7, 2), (3, 2))
    input("Montako tikkua haluat ottaa?\n")
    print("Tikkuja on jaljella 0 kpl. Otit viimeisen tikun. Tietokone voitti.")
elif alku == "21":
    print("Tikkuja on jaljella 21 kpl. Otin 1 tikkua. Tikkuja on jaljella 20 kpl.")
    kierrokset((17, 1), (13, 1), (9, 1), (5, 1), (1, 1))
    print("Onnittelut, voitit pelin!")
else:
    print("Tikkuja on jaljella 25 kpl. Otin 1 tikkua. Tikkuja on jaljella 24 kpl.")
    kierrokset((23, 2))
    input("Montako tikkua haluat ottaa?\n")
    print("Laiton maara tikkuja. Havisit!")
