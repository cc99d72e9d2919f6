ika = int(input("Ikä: "))
hinta = 14
if ika > 7 or ika < 17:
    print("Lipputyyppi: lapsi")
    hinta == 6
elif ika > 65:
    print("Lipputyyppi: eläkeläinen")
    hinta == 8
print("Hinta on", hinta, "euroa.")
