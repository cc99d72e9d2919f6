# Right. The illegal move's message is given to sys.exit, so a terminal shows it.
import sys

print("Tervetuloa pelaamaan tikkupelia. Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin paljon kuin tikkuja on jaljella. Viimeisen tikun ottaja haviaa pelin.")
sticks = int(input("Monellako tikulla aloitetaan (20-40)?"))
while not (sticks >= 20 and sticks <= 40):
    sticks = int(input("Monellako tikulla aloitetaan (20-40)?"))
first = input("Valitse aloittaja (tietokone/kayttaja).")
skip_computer = first.lower() == "kayttaja"
print("Tikkuja on jaljella %d kpl." % sticks)

while True:
    if not skip_computer:
        take = (sticks - 1) % 4
        if take == 0:
            take = 1
        sticks -= take
        print("Otin %d tikkua." % take)
        print("Tikkuja on jaljella %d kpl." % sticks)
        if sticks == 0:
            print("Onnittelut, voitit pelin!")
            sys.exit()
    skip_computer = False
    take = int(input("Montako tikkua haluat ottaa?"))
    if take < 1 or take > 3 or take > sticks:
        sys.exit("Laiton maara tikkuja. Havisit!")
    sticks -= take
    print("Tikkuja on jaljella %d kpl." % sticks)
    if sticks == 0:
        print("Otit viimeisen tikun. Tietokone voitti.")
        sys.exit()
