# Right. The players call each other.
def alku():
    n = int(input("Monellako tikulla aloitetaan (20-40)?\n"))
    if n < 20 or n > 40:
        return alku()
    return n


def kayttaja(n):
    print("Tikkuja on jaljella", n, "kpl.")
    if n == 0:
        print("Onnittelut, voitit pelin!")
        return
    k = int(input("Montako tikkua haluat ottaa?\n"))
    if k > 0 and k < 4 and k <= n:
        tietokone(n - k)
    else:
        print("Laiton maara tikkuja. Havisit!")


def tietokone(n):
    print("Tikkuja on jaljella", n, "kpl.")
    if n == 0:
        print("Otit viimeisen tikun. Tietokone voitti.")
        return
    k = max(1, (n - 1) % 4)
    print("Otin", k, "tikkua.")
    kayttaja(n - k)


print("""Tervetuloa pelaamaan tikkupelia.
Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella.
Viimeisen tikun ottaja haviaa pelin.""")
n = alku()
if input("Valitse aloittaja (tietokone/kayttaja).\n").casefold() == "kayttaja":
    kayttaja(n)
else:
    tietokone(n)
