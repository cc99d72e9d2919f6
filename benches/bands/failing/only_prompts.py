# Says nothing but its prompts.
tikut = 0
while tikut < 20 or tikut > 40:
    tikut = int(input("Monellako tikulla aloitetaan (20-40)?\n"))
input("Valitse aloittaja (tietokone/kayttaja).\n")
while tikut > 0:
    tikut -= int(input("Montako tikkua haluat ottaa?\n"))
