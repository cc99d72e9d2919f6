print("Tervetuloa arvauspeliin!")
oikea = 13
lista = []
while oikea not in lista and len(lista) < 5:
    veikkaus = int(input("Anna arvauksesi: "))
    if veikkaus <= 0 or veikkaus >= 21:
        print("Virheellinen luku!")
        continue
    lista.append(veikkaus)
    if veikkaus < oikea:
        print("Arvauksesi on liian pieni")
    if veikkaus > oikea:
        print("Arvauksesi on liian iso")
if oikea in lista:
    print(f"Voitit, arvasit {len(lista)} kertaa.")
else:
    print(f"Arvaukset loppuivat, oikea luku oli {oikea}.")
