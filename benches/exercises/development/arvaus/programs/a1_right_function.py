def kysy():
    while True:
        n = int(input("Arvaa luku (1-20): "))
        if n in range(1, 21):
            return n
        print("Luvun pitää olla väliltä 1-20.")

def peli():
    for kierros in range(1, 6):
        n = kysy()
        if n > 13:
            print("Liian suuri.")
        elif n < 13:
            print("Liian pieni.")
        else:
            print("Oikein! Arvauksia yhteensä:", kierros)
            return
    print("Hävisit. Luku oli 13.")

peli()
