print("LIPUNMYYNTI")
vuosia = int(input("Kuinka vanha olet? "))
if vuosia >= 65:
    print("Eläkeläislippu maksaa 8 euroa.")
elif vuosia >= 18:
    if input("Opiskeletko? (k/e) ") == "k":
        print("Opiskelijalippu maksaa 9 euroa.")
    else:
        print("Aikuisten lippu maksaa 14 euroa.")
elif vuosia >= 7:
    print("Lastenlippu maksaa 6 euroa.")
elif vuosia >= 0:
    print("Sisäänpääsy on ilmainen.")
else:
    print("Ikä ei voi olla negatiivinen.")
