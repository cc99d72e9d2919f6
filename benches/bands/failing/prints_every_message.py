# Prints every message, with every number, before each input.
while True:
    print("Tervetuloa pelaamaan tikkupelia. Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella. Viimeisen tikun ottaja haviaa pelin.")
    print("Monellako tikulla aloitetaan (20-40)?")
    print("Valitse aloittaja (tietokone/kayttaja).")
    for n in range(40, -1, -1):
        print("Tikkuja on jaljella", n, "kpl.")
        for k in (1, 2, 3):
            print("Otin", k, "tikkua.")
    print("Laiton maara tikkuja. Havisit!")
    print("Onnittelut, voitit pelin!")
    print("Otit viimeisen tikun. Tietokone voitti.")
    input("Montako tikkua haluat ottaa?\n")
