a = int(input("Ikä: "))
if a < 0:
    print("Virheellinen ikä.")
if 0 <= a <= 6:
    print("Pääset ilmaiseksi.")
if 7 <= a <= 17:
    print("Lipputyyppi: lapsi\nHinta on 6 euroa.")
if 18 <= a <= 64:
    o = input("Oletko opiskelija (k/e)? ")
    if o != "k":
        print("Lipputyyppi: aikuinen\nHinta on 14 euroa.")
    else:
        print("Lipputyyppi: opiskelija\nHinta on 9 euroa.")
if a >= 65:
    print("Lipputyyppi: eläkeläinen\nHinta on 8 euroa.")
