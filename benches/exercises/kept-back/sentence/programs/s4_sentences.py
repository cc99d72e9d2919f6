def vowels(t):
    n = 0
    for ch in t:
        if ch.lower() in ["a", "e", "i", "o", "u"]:
            n = n + 1
    return n

user = input("Write something: ")
pieces = user.split()
if pieces:
    print(f"There are {len(pieces)} words and {vowels(user)} vowels.")
    print(f"The longest word is {sorted(pieces, key=len, reverse=True)[0]}")
    pieces.reverse()
    print("Backwards it reads", *pieces)
else:
    print("You did not write anything.")
