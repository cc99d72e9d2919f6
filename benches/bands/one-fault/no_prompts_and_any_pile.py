# Has no prompts, and skips the check of the pile.
print("Tervetuloa pelaamaan tikkupelia.")
print("Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella.")
print("Viimeisen tikun ottaja haviaa pelin.")
tikut = int(input())
vuoro = input().lower()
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
        otto = int(input())
        if otto < 1 or otto > 3 or otto > tikut:
            print("Laiton maara tikkuja. Havisit!")
            peli = False
        tikut = tikut - otto
        vuoro = "tietokone"
    else:
        if tikut % 4 == 0:
            otto = 3
        elif tikut % 4 == 3:
            otto = 2
        else:
            otto = 1
        print("Otin " + str(otto) + " tikkua.")
        tikut = tikut - otto
        vuoro = "kayttaja"
