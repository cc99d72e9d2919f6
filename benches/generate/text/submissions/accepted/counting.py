def report(text):
    words = sorted(text.split(), key=lambda word: -len(word))
    print(f"Words: {text.count(' ') + 1}")
    print(f"Vowels: {sum(text.lower().count(vowel) for vowel in 'aeiouyäö')}")
    print(f"Longest: {words[0]}")
    plain = "".join(filter(str.isalpha, text)).lower()
    if plain[1:] and plain == "".join(reversed(plain)):
        print("A palindrome!")


text = input("Text: ")
if text:
    report(text)
else:
    print("Nothing to count.")
