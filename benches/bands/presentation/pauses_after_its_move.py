# It waits for Enter after each of the computer's moves.
print("Tervetuloa pelaamaan tikkupelia. Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella. Viimeisen tikun ottaja haviaa pelin.")
maara = int(input("Monellako tikulla aloitetaan (20-40)?\n"))
while maara < 20 or maara > 40:
    maara = int(input("Monellako tikulla aloitetaan (20-40)?\n"))
vastaus = input("Valitse aloittaja (tietokone/kayttaja).\n")
oma = vastaus.lower() == "kayttaja"
laiton = False
while maara > 0 and not laiton:
    print("Tikkuja on jaljella", maara, "kpl.")
    if oma:
        otto = int(input("Montako tikkua haluat ottaa?\n"))
        if otto < 1 or otto > 3 or otto > maara:
            print("Laiton maara tikkuja. Havisit!")
            laiton = True
    else:
        otto = (maara - 1) % 4
        if otto == 0:
            otto = 1
        print("Otin", otto, "tikkua.")
        input("Paina Enter jatkaaksesi")
    maara = maara - otto
    oma = not oma
if not laiton:
    print("Tikkuja on jaljella 0 kpl.")
    if oma:
        print("Onnittelut, voitit pelin!")
    else:
        print("Otit viimeisen tikun. Tietokone voitti.")
