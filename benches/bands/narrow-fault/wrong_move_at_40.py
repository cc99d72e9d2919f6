# The computer takes 1 from a pile of 40.
print("Tervetuloa pelaamaan tikkupelia.")
print("Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella.")
print("Viimeisen tikun ottaja haviaa pelin.")
tikut = 0
while tikut < 20 or tikut > 40:
    tikut = int(input("Monellako tikulla aloitetaan (20-40)?\n"))
vuoro = input("Valitse aloittaja (tietokone/kayttaja).\n").lower()
peli = True
while peli:
    print("Tikkuja on jaljella " + str(tikut) + " kpl.")
    if tikut == 0:
        if vuoro == "kayttaja":
            print("Onnittelut, voitit pelin!")
        else:
            print("Otit viimeisen tikun. Tietokone voitti.")
        peli = False
    elif vuoro == "kayttaja":
        otto = int(input("Montako tikkua haluat ottaa?\n"))
        if otto < 1 or otto > 3 or otto > tikut:
            print("Laiton maara tikkuja. Havisit!")
            peli = False
        tikut = tikut - otto
        vuoro = "tietokone"
    else:
        if tikut % 4 == 0 and tikut < 40:
            otto = 3
        elif tikut % 4 == 3:
            otto = 2
        else:
            otto = 1
        print("Otin " + str(otto) + " tikkua.")
        tikut = tikut - otto
        vuoro = "kayttaja"
