text = input("Text: ")
words = text.split()
if not words:
    print("Nothing to count.")
else:
    print("Words:", len(words))
    print("Vowels:", sum(letter in "aeiouyäö" for letter in text.lower()))
    print("Longest:", max(words, key=len))
    letters = [letter for letter in text.lower() if letter.isalpha()]
    if len(letters) > 1 and letters == letters[::-1]:
        print("A palindrome!")
