def main():
    print("Tervetuloa pelaamaan tikkupelia.")
    print("Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jäljellä.")
    print("Viimeisen tikun ottaja häviää pelin.")
    tikut = int(input("Monellako tikulla aloitetaan (20-40)?\n"))
    while tikut < 20 or tikut > 40:
        tikut = int(input("Monellako tikulla aloitetaan (20-40)?\n"))
    aloittaja = input("Valitse aloittaja (tietokone/kayttaja).\n")
    kayttajan_vuoro = aloittaja.lower() == "kayttaja"
    while tikut > 0:
        print("Tikkuja on jäljellä", tikut, "kpl.")
        if kayttajan_vuoro:
            maara = int(input("Montako tikkua haluat ottaa?\n"))
            if maara < 1 or maara > 3 or maara > tikut:
                print("Laiton määrä tikkuja. Hävisit!")
                return
        else:
            maara = (tikut - 1) % 4
            if maara == 0:
                maara = 1
            print("Otin", maara, "tikkua.")
        tikut = tikut - maara
        kayttajan_vuoro = not kayttajan_vuoro
    print("Tikkuja on jäljellä 0 kpl.")
    if kayttajan_vuoro:
        print("Onnittelut, voitit pelin!")
    else:
        print("Otit viimeisen tikun. Tietokone voitti.")


main()
