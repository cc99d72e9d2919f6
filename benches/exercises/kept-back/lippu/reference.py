# A ticket's price, in Finnish. Ask for the age; a negative one is invalid. Under 7 is free,
# 7-17 pays 6 euros and 65 or more 8. Only the others are asked whether they are students:
# "k" pays 9 euros, and any other answer 14. Print the kind of ticket and its price.
ika = int(input("Ikä: "))
if ika < 0:
    print("Virheellinen ikä.")
elif ika < 7:
    print("Pääset ilmaiseksi.")
else:
    if ika < 18:
        lippu, hinta = "lapsi", 6
    elif ika >= 65:
        lippu, hinta = "eläkeläinen", 8
    elif input("Oletko opiskelija (k/e)? ") == "k":
        lippu, hinta = "opiskelija", 9
    else:
        lippu, hinta = "aikuinen", 14
    print(f"Lipputyyppi: {lippu}")
    print(f"Hinta on {hinta} euroa.")
