HINNAT = {"lapsi": 6, "opiskelija": 9, "aikuinen": 14, "eläkeläinen": 8}

def tyyppi(vuodet):
    if vuodet > 64:
        return "eläkeläinen"
    if vuodet <= 17:
        return "lapsi"
    vastaus = input("Oletko opiskelija (k/e)? ")
    return "opiskelija" if vastaus == "k" else "aikuinen"

v = int(input("Ikä: "))
if v >= 7:
    t = tyyppi(v)
    print("Lipputyyppi:", t)
    print("Hinta on", HINNAT[t], "euroa.")
elif v >= 0:
    print("Pääset ilmaiseksi.")
else:
    print("Virheellinen ikä.")
