vastaus = 13
yritys = 0
numero = None
while numero != vastaus and yritys < 5:
    numero = int(input("Arvaa luku (1-20): "))
    if 0 < numero < 21:
        yritys = yritys + 1
        if vastaus < numero:
            print("Liian pieni.")
        elif vastaus > numero:
            print("Liian suuri.")
    else:
        print("Luvun pitää olla väliltä 1-20.")
if numero == vastaus:
    print("Oikein! Arvauksia yhteensä: {}".format(yritys))
else:
    print("Hävisit. Luku oli {}.".format(vastaus))
