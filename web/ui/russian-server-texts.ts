// The server speaks English. These are its phrases, with <placeholders>, in the words of the Russian UI.

const rowRefusals = {
  'Row <row>: ': 'Строка <row>: ',
  'it is over <limit> bytes long': 'она длиннее <limit> байт',
  ', or a quote in it is never closed.': ', или в ней не закрыта кавычка.',
  'a quote opens here and is never closed.': 'здесь открыта и нигде не закрыта кавычка.',
  'a formula has no saved value. Open the workbook in a spreadsheet and save it.':
    'у формулы нет сохранённого значения. Откройте книгу в Excel и сохраните её.',
  'it is not valid JSON.': 'это некорректный JSON.',
  'The file ends before its last bracket.': 'Файл обрывается до последней скобки.',
  'each record must be a JSON object.': 'каждая запись должна быть объектом JSON.',
  'The file is damaged or is not an XLSX workbook.': 'Он повреждён или не является книгой XLSX.',
  'Row <row> is empty or too far down to be the header.': 'Строка <row> пуста или стоит слишком низко для заголовков.',
};

const funnelMistakes = {
  'This is required.': 'Заполните это поле.',
  '"<key>" is not known here.': 'Настройка «<key>» здесь неизвестна.',
  'This name is not allowed.': 'Такое имя недопустимо.',
  'The name is empty.': 'Введите имя.',
  'A name has at most <limit> characters.': 'Наибольшее число символов в имени: <limit>.',
  'A name is one line of text.': 'Имя пишется в одну строку.',
  "A processor's name has no dot or brace.": 'В имени процессора не должно быть точек и фигурных скобок.',
  'Another processor is named "<name>".': 'Процессор с именем «<name>» уже есть.',
  'Another funnel is named "<name>".': 'Воронка с названием «<name>» уже есть.',
  '"<name>" reads the field <field>, which would come to mean this processor. Choose another name.':
    '«<name>» читает поле <field>, и оно стало бы означать этот процессор. Выберите другое имя.',
  'At least one source is needed.': 'Выберите хотя бы один источник.',
  'An input has no sources.': 'У входного процессора не бывает источников.',
  'A source is not a processor of this funnel.': 'Один из источников не принадлежит этой воронке.',
  'There is no processor "<name>".': 'Процессора «<name>» нет.',
  'There is no kind "<kind>". The kinds are': 'Типа «<kind>» нет. Доступны:',
  '"<name>" is listed twice.': '«<name>» указан дважды.',
  '"<name>" is not upstream of the table.': '«<name>» не стоит выше таблицы по цепочке.',
  "Name the table's field without braces.": 'Укажите поле таблицы без фигурных скобок.',
  'This makes a cycle: "<name>" reads': 'Получается цикл: «<name>» читает',
  ', which reads': ', который читает',
  '"<name>" is read by <readers>. Disconnect or delete its readers first.':
    'Данные «<name>» нужны другим процессорам: <readers>. Сначала отсоедините или удалите их.',
  'A funnel has at most <limit> processors.': 'Наибольшее число процессоров в воронке: <limit>.',
  'A funnel is an object with a name and processors.': 'Это не файл воронки: в нём должны быть name и processors.',
  'The funnel file cannot be read:': 'Не удалось прочитать файл воронки:',
  'Put text that starts with {{ in quotes:': 'Текст, который начинается с {{, заключите в кавычки:',
  'Write five fields (minute, hour, day, month, weekday) for a time that will come, such as':
    'Укажите пять полей (минута, час, день, месяц, день недели) для времени, которое наступит, например',
  'This is no time zone. Write its name, such as': 'Такого часового пояса нет. Укажите название, например',
  'Give at least one field': 'Укажите хотя бы одно поле.',
  'Give at most <limit> fields': 'Наибольшее число полей: <limit>.',
  'Name a field in double braces, such as': 'Укажите поле в двойных фигурных скобках, например',
  'Start the URL with http:// or https://, or choose a connection.':
    'Начните URL с http:// или https:// либо выберите подключение.',
  'A GET request has no body. Choose another method.': 'У GET-запроса не бывает тела. Выберите другой метод.',
  'The body is not valid JSON': 'Тело запроса — некорректный JSON',
  'Paging needs the path to the hits.': 'Для постраничной загрузки нужен путь к результатам.',
  'This is not a valid header name.': 'Такое имя заголовка недопустимо.',
  'Give the path to the next cursor in the answer.': 'Укажите путь к следующему курсору в ответе.',
  'An enum needs options, and only an enum or a list takes them.':
    'Для типа enum нужны варианты, а задать их можно только для enum и list.',
  'Use Latin letters.': 'Используйте латинские буквы.',
  'Employers cannot be searched by industry or period.': 'Работодателей нельзя искать по отрасли или периоду.',
  'Give a two-letter code such as RU.': 'Укажите код из двух букв, например RU.',
};

const connectionMistakes = {
  'A connection needs a name.': 'Введите имя подключения.',
  'The base URL must start with http:// or https://.': 'Базовый URL должен начинаться с http:// или https://.',
  'The base URL cannot hold "#" or control characters.': 'В базовом URL не должно быть «#» и управляющих символов.',
  'Give the user name and password as the secret, with the placement BASIC.':
    'Укажите логин и пароль в секрете и выберите способ передачи Basic.',
  'A secret can hold only printable ASCII characters, on one line.':
    'Секрет пишется в одну строку, только латиницей, цифрами и знаками.',
  'This name can hold only Latin letters, digits,': 'В этом имени допустимы только латинские буквы, цифры,',
  '"_" and ".".': '"_" и ".".',
  'The rate must be at least 0.0001 requests a second.': 'Частота — не меньше 0,0001 запроса в секунду.',
  'The stored secret belongs to <origin>. Give a secret for the new address, or clear it.':
    'Сохранённый секрет относится к <origin>. Введите секрет для нового адреса или удалите его.',
  'Name the header or query parameter that carries the secret.': 'Укажите заголовок или параметр для секрета.',
  "The path leads away from the connection's address": 'Путь уводит с адреса подключения',
  "A token's name is one line of 1 to <limit> characters.": 'Имя токена — одна строка длиной от 1 до <limit> символов.',
};

const stopReasons = {
  'The command that started it was interrupted.': 'Команду, которая его начала, прервали.',
  "A step failed unexpectedly. The worker's log has the details.":
    'На одном из этапов произошёл сбой. Подробности — в журнале обработчика.',
  'The disk is full. Nothing was lost; free some space and try again.':
    'На диске нет места. Ничего не потеряно: освободите место и повторите.',
  'There is no connection named "<name>".': 'Подключения с именем «<name>» нет.',
  'The secret of "<name>" was saved under another encryption key. Give every server and worker the same key, or save the secret again.':
    'Секрет «<name>» сохранён с другим ключом шифрования. Задайте всем серверам один ключ или сохраните секрет заново.',
  'still fails after <count> attempts.': 'не отвечает, сделано попыток: <count>.',
  'asks for payment.': 'требует оплаты.',
  'refused the key.': 'не принимает ключ.',
  "The AI service's quota or credit is used up.": 'У ИИ-сервиса закончилась квота или деньги на счёте.',
  'SearXNG refused to answer in JSON. Add json to search.formats in its settings.yml.':
    'SearXNG не отвечает в JSON. Добавьте json в search.formats в его settings.yml.',
  "hh.ru refused the connection's token.": 'hh.ru не принимает токен подключения.',
  "hh.ru asks for a captcha. Put an application's token in the connection.":
    'hh.ru требует капчу. Укажите в подключении токен приложения.',
  'hh.ru refused the name of the application. Cancel the run and set userAgent.':
    'hh.ru не принимает название приложения. Отмените запуск и задайте userAgent.',
  "DaData knows no such address. Check the connection's base URL.":
    'У DaData нет такого адреса. Проверьте базовый URL подключения.',
  "DaData's daily quota is used up.": 'Дневная квота DaData исчерпана.',
  "DaData refused the key: it is wrong, the account's email is not confirmed, or the daily quota is used up.":
    'DaData не принимает ключ: он неверен, почта учётной записи не подтверждена или дневная квота исчерпана.',
  'An input has nothing to run. Run a processor that reads it.':
    'Входной процессор не запускают. Запустите процессор, который его читает.',
  'Run <id> is not paused.': 'Запуск <id> не приостановлен.',
  '"<name>" has no stale result that can be redone.':
    'У «<name>» нет устаревших результатов, которые можно переделать.',
};

const packetReasons = {
  'Duplicate of packet <id>.': 'Дубликат пакета <id>.',
  'It failed the filter on a value that has since been deleted.':
    'Не прошёл фильтр по значению, которое с тех пор удалено.',
  'The host could not be reached': 'Не удалось соединиться с хостом',
  'The connection broke': 'Соединение оборвалось',
  'No answer came in time': 'Ответ не пришёл вовремя',
  'The request cannot be sent': 'Запрос невозможно отправить',
  'The address is private': 'Это адрес внутренней сети',
  'to call <host>, use a connection or list it in': 'чтобы обратиться к <host>, создайте подключение или внесите его в',
  'The address is not an http or https URL': 'Адрес не начинается с http или https',
  'The address redirects too many times': 'Слишком много перенаправлений',
  'This is not a web address': 'Это не адрес сайта',
  'The URL needs a value for': 'Для URL не хватает значения',
  'The write may have arrived, so it was not sent again': 'Запись могла дойти, поэтому повторно не отправлялась',
  'its worker stopped before the answer was stored': 'обработчик остановился, не сохранив ответ',
  'The answer is not JSON': 'Ответ — не JSON',
  'The answer is larger than <limit> MB': 'Ответ больше <limit> МБ',
  'The answer has no "<path>" list': 'В ответе нет списка «<path>»',
  'The answer\'s "<path>" is not a list': '«<path>» в ответе — не список',
  'The answer could not be handled': 'Не удалось разобрать ответ',
  'The answer is not a chat completion': 'Это не ответ языковой модели',
  'The AI service reported an error': 'ИИ-сервис сообщил об ошибке',
  'The model refused': 'Модель отказалась отвечать',
  "The model's answer is empty": 'Ответ модели пуст',
  "The model's answer is not a JSON object": 'Ответ модели — не объект JSON',
  'The model\'s answer does not fit the output "<field>"': 'Ответ модели не подходит для поля «<field>»',
  "The model's answer was cut off at the token limit": 'Ответ модели оборван на пределе токенов',
  "The service's moderation refused the prompt": 'Модерация сервиса отклонила промпт',
  "The service's content filter stopped the answer": 'Фильтр содержимого остановил ответ',
  "SearXNG's engines did not answer": 'Поисковики SearXNG не ответили',
  'hh.ru forbids this request': 'hh.ru запрещает этот запрос',
  'hh.ru has no such record': 'На hh.ru нет такой записи',
  'hh.ru has no area of this name': 'На hh.ru нет региона с таким названием',
  'hh.ru has several areas of this name; give an id': 'На hh.ru несколько регионов с таким названием; укажите id',
  'DaData takes queries of up to <limit> characters': 'DaData принимает запросы длиной до <limit> символов',
  'DaData has no company of this name.': 'В DaData нет компании с таким названием.',
  'DaData has this name only in other cities.': 'В DaData это название есть только в других городах.',
  'Several companies have this name, so none was chosen. Their INNs:':
    'Так называются несколько компаний, поэтому ни одна не выбрана. Их ИНН:',
  'The INN is not valid.': 'ИНН некорректен.',
  'The company was found by name.': 'Компания найдена по названию.',
  'There is no INN or name to look for, so no call was made.': 'Нет ни ИНН, ни названия, поэтому вызова не было.',
  'None of the references has a value, so no call was made.': 'Ни у одного поля нет значения, поэтому вызова не было.',
  'The query is blank, so no call was made.': 'Запрос пуст, поэтому вызова не было.',
  'The query is blank.': 'Запрос пуст.',
  'The results were cut at the limit of': 'Результаты обрезаны на пределе',
  'the service found': 'сервис нашёл',
  'there may be more': 'их может быть больше',
  'One input may give at most <limit> packets': 'Наибольшее число пакетов из одного входного: <limit>',
  'A packet may hold at most <limit> bytes': 'Наибольший размер пакета в байтах: <limit>',
  'A processor may hold at most <limit> different fields': 'Наибольшее число разных полей у процессора: <limit>',
};

const examples = {
  'Finds leads in a register of made-up companies. It brings its own data and needs no key or network.':
    'Ищет лиды в реестре вымышленных компаний. Данные уже внутри: ни ключ, ни сеть не нужны.',
  "Looks for each company's email on its website, then in DaData, then at a paid finder, and stops at the first find.":
    'Ищет почту компании на её сайте, затем в DaData, затем в платном сервисе — до первой находки.',
  'Finds companies that are hiring on hh.ru, checks their revenue in DaData and has a model score them.':
    'Находит компании с вакансиями на hh.ru, проверяет выручку в DaData и просит модель оценить их.',
};

/** A test checks that each of these still stands in the server's source. */
export const writtenPhrases = {
  ...rowRefusals,
  ...funnelMistakes,
  ...connectionMistakes,
  ...stopReasons,
  ...packetReasons,
  ...examples,
};

/** Put together from parts, by the server or by Zod. */
export const assembledPhrases = {
  'Processor "<name>"': 'Процессор «<name>»',
  '"<field>" is not a valid INN': 'В поле «<field>» некорректный ИНН',
  '"<field>" is not a valid OGRN': 'В поле «<field>» некорректный ОГРН',
  '"<field>" is not a valid email address': 'В поле «<field>» некорректный адрес почты',
  '"<field>" is not a valid phone number': 'В поле «<field>» некорректный телефон',
  '"<field>" is not a valid URL': 'В поле «<field>» некорректный URL',
  'The budget of <limit> calls is spent.': 'Достигнут предел вызовов: <limit>.',
  'The budget of <limit> tokens is spent.': 'Достигнут предел токенов: <limit>.',
  'The budget of <limit> is spent.': 'Достигнут предел стоимости: <limit>.',
  'Too small: expected string to have >=1 characters': 'Заполните это поле.',
  'Too big: expected string to have <=<limit> characters': 'Наибольшее число символов: <limit>',
  'Too big: expected array to have <=<limit> items': 'Наибольшее число значений: <limit>',
  'Too small: expected number to be >=': 'Число должно быть не меньше ',
  'Too small: expected number to be >': 'Число должно быть больше ',
  'Too big: expected number to be <=': 'Число должно быть не больше ',
  'Invalid option: expected one of': 'Выберите один из вариантов:',
  'Invalid string: must match pattern': 'Значение не подходит под образец',
  'Invalid input: expected number, received string': 'Здесь нужно число.',
};
