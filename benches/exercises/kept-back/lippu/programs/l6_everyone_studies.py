luku = int(input("Ikä: "))
if luku < 0:
    print("Virheellinen ikä.")
elif luku in range(7):
    print("Pääset ilmaiseksi.")
elif luku in range(7, 18):
    print("Lipputyyppi: lapsi")
    print("Hinta on 6 euroa.")
elif luku in range(18, 65):
    kysymys = input("Oletko opiskelija (k/e)? ")
    if kysymys == "k" or "kyllä":
        print("Lipputyyppi: opiskelija")
        print("Hinta on 9 euroa.")
    else:
        print("Lipputyyppi: aikuinen")
        print("Hinta on 14 euroa.")
else:
    print("Lipputyyppi: eläkeläinen")
    print("Hinta on 8 euroa.")
