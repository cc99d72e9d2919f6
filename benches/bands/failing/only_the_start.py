# Unfinished: stops after the two first questions.
print("Tervetuloa pelaamaan tikkupelia. Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella. Viimeisen tikun ottaja haviaa pelin.")
tikut = int(input("Monellako tikulla aloitetaan (20-40)?\n"))
while tikut < 20 or tikut > 40:
    tikut = int(input("Monellako tikulla aloitetaan (20-40)?\n"))
aloittaja = input("Valitse aloittaja (tietokone/kayttaja).\n")
# TODO peli
