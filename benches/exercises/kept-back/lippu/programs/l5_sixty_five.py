def main():
    age = int(input("Ikä: "))
    if age < 0:
        print("Virheellinen ikä.")
        return
    if age < 7:
        print("Pääset ilmaiseksi.")
        return
    nimi = "aikuinen"
    maksu = 14
    if age > 65:
        nimi = "eläkeläinen"
        maksu = 8
    elif age < 18:
        nimi = "lapsi"
        maksu = 6
    else:
        opisk = input("Oletko opiskelija (k/e)? ")
        if opisk == "k":
            nimi = "opiskelija"
            maksu = 9
    print("Lipputyyppi: " + nimi)
    print("Hinta on " + str(maksu) + " euroa.")

main()
