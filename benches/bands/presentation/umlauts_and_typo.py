# Writes jäljellä with its dots, and has a typo in the winning message.
class Peli:
    def __init__(self):
        self.tikut = -1
        self.tulos = None

    def sano(self, teksti):
        print(teksti)

    def kysy(self, teksti):
        self.sano(teksti)
        return input()

    def tilanne(self):
        self.sano("Tikkuja on jäljellä {} kpl.".format(self.tikut))

    def pelaaja(self):
        n = int(self.kysy("Montako tikkua haluat ottaa?"))
        if n not in [1, 2, 3] or n > self.tikut:
            self.tulos = "Laiton maara tikkuja. Havisit!"
            return
        self.ota(n, "Otit viimeisen tikun. Tietokone voitti.")

    def kone(self):
        n = {0: 3, 1: 1, 2: 1, 3: 2}[self.tikut % 4]
        self.sano("Otin {} tikkua.".format(n))
        self.ota(n, "Onnitelut, voitit pelin!")

    def ota(self, n, jos_loppuu):
        self.tikut -= n
        if self.tikut == 0:
            self.tilanne()
            self.tulos = jos_loppuu

    def pelaa(self):
        self.sano("Tervetuloa pelaamaan tikkupelia.")
        self.sano("Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella.")
        self.sano("Viimeisen tikun ottaja haviaa pelin.")
        while self.tikut not in range(20, 41):
            self.tikut = int(self.kysy("Monellako tikulla aloitetaan (20-40)?"))
        vuorot = [self.kone, self.pelaaja]
        if self.kysy("Valitse aloittaja (tietokone/kayttaja).").upper() == "KAYTTAJA":
            vuorot.reverse()
        while self.tulos is None:
            self.tilanne()
            vuorot[0]()
            vuorot.reverse()
        self.sano(self.tulos)


if __name__ == "__main__":
    Peli().pelaa()
