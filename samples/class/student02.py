import sys

OHJE = (
    "Tervetuloa pelaamaan tikkupelia. Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin "
    "niin paljon kuin tikkuja on jaljella. Viimeisen tikun ottaja haviaa pelin."
)
SIIRROT = {0: 3, 1: 1, 2: 1, 3: 2}


class Peli:
    def __init__(self):
        while True:
            self.kasa = int(input("Monellako tikulla aloitetaan (20-40)? "))
            if self.kasa in range(20, 41):
                break

    def nayta(self):
        print(f"Tikkuja on jaljella {self.kasa} kpl.")

    def ota(self, maara, loppuviesti):
        self.kasa -= maara
        self.nayta()
        if self.kasa == 0:
            print(loppuviesti)
            sys.exit(0)

    def kayttaja(self):
        maara = int(input("Montako tikkua haluat ottaa? "))
        if not 1 <= maara <= min(3, self.kasa):
            print("Laiton maara tikkuja. Havisit!")
            sys.exit(1)
        self.ota(maara, "Otit viimeisen tikun.\nTietokone voitti.")

    def tietokone(self):
        maara = SIIRROT[self.kasa % 4]
        print(f"Otin {maara} tikkua.")
        self.ota(maara, "Onnittelut, voitit pelin!")


if __name__ == "__main__":
    print(OHJE)
    peli = Peli()
    vastaus = input("Valitse aloittaja (tietokone/kayttaja). ")
    peli.nayta()
    if vastaus.upper() != "KAYTTAJA":
        peli.tietokone()
    while True:
        peli.kayttaja()
        peli.tietokone()
