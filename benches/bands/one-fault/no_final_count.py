# Does not print the count 0.
def ohjeet():
    print("Tervetuloa pelaamaan tikkupelia. Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella.")
    print("Viimeisen tikun ottaja haviaa pelin.")


def kysy_kasa():
    while True:
        kasa = int(input("Monellako tikulla aloitetaan (20-40)? "))
        if 20 <= kasa <= 40:
            return kasa


def nayta(kasa):
    print(f"Tikkuja on jaljella {kasa} kpl.")


def koneen_siirto(kasa):
    for maara in (1, 2, 3):
        if (kasa - maara) % 4 == 1:
            return maara
    return 1


def main():
    ohjeet()
    kasa = kysy_kasa()
    ihminen = input("Valitse aloittaja (tietokone/kayttaja). ").lower() == "kayttaja"
    while kasa > 0:
        nayta(kasa)
        if ihminen:
            maara = int(input("Montako tikkua haluat ottaa? "))
            if not 1 <= maara <= min(3, kasa):
                print("Laiton maara tikkuja. Havisit!")
                return
        else:
            maara = koneen_siirto(kasa)
            print(f"Otin {maara} tikkua.")
        kasa -= maara
        ihminen = not ihminen
    print("Onnittelut, voitit pelin!" if ihminen else "Otit viimeisen tikun. Tietokone voitti.")


main()
