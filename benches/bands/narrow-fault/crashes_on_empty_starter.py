# Crashes on an empty answer to who starts.
ALARAJA = 20
YLARAJA = 40
SALLITUT = [1, 2, 3]


def lue_luku(kysymys):
    print(kysymys)
    rivi = input()
    return int(rivi)


def main():
    print("Tervetuloa pelaamaan tikkupelia.")
    print("Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella.")
    print("Viimeisen tikun ottaja haviaa pelin.")
    print()
    koko = lue_luku("Monellako tikulla aloitetaan (20-40)?")
    while koko < ALARAJA or koko > YLARAJA:
        koko = lue_luku("Monellako tikulla aloitetaan (20-40)?")
    kasa = ["|"] * koko
    print("Valitse aloittaja (tietokone/kayttaja).")
    nimi = input().lower()
    kierros = 0 if nimi[0] == "k" and nimi[1:] == "ayttaja" else 1
    laiton = False
    while len(kasa) > 0 and not laiton:
        print("Tikkuja on jaljella {:d} kpl.".format(len(kasa)))
        if kierros % 2 == 0:
            maara = lue_luku("Montako tikkua haluat ottaa?")
            laiton = maara not in SALLITUT or maara > len(kasa)
        else:
            tavoite = (len(kasa) - 1) // 4 * 4 + 1
            maara = len(kasa) - tavoite or 1
            print("Otin {:d} tikkua.".format(maara))
        if not laiton:
            for i in range(maara):
                kasa.pop()
        kierros += 1
    if laiton:
        print("Laiton maara tikkuja. Havisit!")
    else:
        print("Tikkuja on jaljella 0 kpl.")
        if kierros % 2 == 0:
            print("Onnittelut, voitit pelin!")
        else:
            print("Otit viimeisen tikun. Tietokone voitti.")


main()
