luku = input("Arvaa luku (1-20): ")
if luku == 13:
    print("Oikein! Arvauksia yhteensä: 1")
elif luku < "13":
    print("Liian pieni.")
else:
    print("Liian suuri.")
print("Hävisit. Luku oli 13.")
