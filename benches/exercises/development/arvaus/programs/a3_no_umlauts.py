jaljella = 5
while True:
    x = int(input("Arvaa luku (1-20): "))
    if x > 20 or x < 1:
        print("Luvun pitaa olla valilta 1-20.")
    elif x == 13:
        print("Oikein! Arvauksia yhteensa:", 6 - jaljella)
        break
    else:
        if x < 13:
            print("Liian pieni.")
        else:
            print("Liian suuri.")
        jaljella -= 1
        if jaljella == 0:
            print("Havisit. Luku oli 13.")
            break
