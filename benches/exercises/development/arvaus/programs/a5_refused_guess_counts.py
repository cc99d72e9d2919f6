voitto = False
for i in range(5):
    a = int(input("Arvaa luku (1-20): "))
    if a < 1 or a > 20:
        print("Luvun pitää olla väliltä 1-20.")
    elif a < 13:
        print("Liian pieni.")
    elif a > 13:
        print("Liian suuri.")
    else:
        print("Oikein! Arvauksia yhteensä: " + str(i + 1))
        voitto = True
        break
if voitto == False:
    print("Hävisit. Luku oli 13.")
