def start(word, n):
    result = ""
    for ch in word:
        if len(result) < n:
            result += ch
    return result

f = input("First name: ").lower()
l = input("Last name: ").lower()
print("Initials:", (start(f, 1) + "." + start(l, 1) + ".").upper())
print("User name:", start(l, 5) + start(f, 2))
print("Email:", f + "." + l + "@example.org")
